from actviz.cli import main

raise SystemExit(main())
