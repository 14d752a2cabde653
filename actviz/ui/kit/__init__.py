"""What every page is built from: colours, shapes, canvases, plots and controls."""
