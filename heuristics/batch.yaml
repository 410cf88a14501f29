# The order in which `abduce batch` takes its jobs. A job with more input has more worth, so large jobs start first and
# small ones fill the cores at the end.
engine: batch
rules:
  - name: compare-with-last-run
    on: job
    if: [ready, finished-before]
    do: compare
    worth: 900
    because: "{name} has finished before, so see whether its input and settings are unchanged"

  - name: run-new-job
    on: job
    if: [ready, not finished-before]
    do: run
    worth: 400
    because: "{name} has no result yet"

  - name: run-changed-job
    on: job
    if: [ready, changed]
    do: run
    worth: 400
    because: "the input, the settings or the files of {name} have changed"

  - name: unblock-other-jobs
    on: job
    if: [ready, not finished-before, dependants > 0]
    do: run
    worth: 600
    because: "{dependants} other jobs need the files of {name}"
