# Shell functions for the checks that drive a built actviz on a screen of their own. They need debian.sh.

fail() { echo "FAILED: $*" >&2; exit 1; }

# Starts the calling script again on a new X screen, with a window manager.
use_own_screen() {
  if [ -z "${ACTVIZ_OWN_SCREEN:-}" ]; then
    apt_install xvfb xauth xdotool openbox scrot
    ACTVIZ_OWN_SCREEN=1 exec xvfb-run -a -s "-screen 0 1920x1080x24 -noreset" "$0" "$@"
  fi
  openbox >/dev/null 2>&1 & # it ends with the screen
}

# wait_for DESCRIPTION COMMAND...
wait_for() {
  for _ in $(seq 180); do
    "${@:2}" >/dev/null 2>&1 && return
    sleep 1
  done
  screenshot failure
  fail "$1"
}

has_window() { xdotool search --onlyvisible --name 'actviz$'; }
has_no_window() { ! has_window; }
has_changed() { [ "$(cksum <"$1")" != "$2" ]; }

wait_for_window() {
  wait_for "no window opened" has_window
  sleep 5
}

close_window() {
  has_window >/dev/null || fail "the window closed by itself"
  xdotool key alt+F4
  wait_for "the window did not close" has_no_window
}

# press KEY NAME: and a screenshot of what follows.
press() {
  xdotool key "$1"
  sleep 4
  screenshot "$2"
}

screenshot() { scrot --overwrite "$1.png"; }

# A second process reads it. The dialog starts beside the lesson, where check-commands left the model.
open_model() {
  xdotool key ctrl+o
  wait_for "no file dialog opened" xdotool search --onlyvisible --name '^Open a lesson'
  xdotool sleep 3 type --delay 50 model.onnx
  xdotool sleep 1 key Return
  wait_for "the model did not open" xdotool search --onlyvisible --name '^model.onnx' windowactivate --sync
}

# use_window NAME LESSON: goes through the pages and Present, saves a new scene, opens a model, and closes.
use_window() {
  wait_for_window
  local page before
  before=$(cksum <"$2")
  for page in 1 2 3 4 5 6 7; do press "ctrl+$page" "$1-page-$page"; done
  press F5 "$1-present"
  press Escape "$1-after-present"
  xdotool key ctrl+2 sleep 1 key ctrl+k sleep 1 key ctrl+s
  wait_for "the lesson was not saved" has_changed "$2" "$before"
  open_model
  press ctrl+1 "$1-model"
  close_window
}
