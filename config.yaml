# Every protocol setting of Bedside. The patient's words are in the language files:
# see docs/languages.md.
#
# To change any of it, write only the keys that differ in a file of your own and pass that
# file with --config. Saved as config.yaml in the data folder, it applies to every session.
#
# The paper fixes the six tasks, the 79% criterion and the numbers marked (paper). Every
# other number is this project's choice.

# Thresholds depend on these and on each task's own `stimulus` keys. A model gives
# predictions, and visits are compared, only where they are all the same.
stimulus:
  aperture_deg: 10       # diameter of the circular aperture
  eccentricity_deg: 7    # from fixation to the aperture's centre
  dots_per_deg2: 2
  dot_deg: 0.1           # diameter of a dot
  speed_deg_s: 3         # of signal dots; the standard of the speed task (paper)
  interval_s: 1
  step_s: 0.05           # dots move once per step, whatever the refresh rate
  dot_grey: 1            # 0 is black, 1 is white
  background_grey: 0.1

# A task is one module in stimuli/ and one entry here.
#   unit              deg, percent or ratio; statistics use log10(level), or log10(ratio - 1)
#   hardest, easiest  the range of levels
#   assumed_normal    a healthy person's threshold, until there are norms. A new task needs it.
#                     Those of the shipped tasks are in models/patient/assumptions.yaml
#   trial_s           the time that one trial takes, for planning
#   abbreviations     accepted in table headers, followed by c or i
#   choices           each answer's key (remap it for a button box)
# A task that no language file has also gives its `instruction`, its `control_instruction`
# and each choice's `label` here. For a shipped task, these replace the English words.
tasks:
  direction:
    title: Direction
    unit: deg
    hardest: 0.25
    easiest: 45
    trial_s: 3
    abbreviations: [DDT]
    stimulus:
      line_gap_deg: 0.5      # from the aperture's top to the vertical reference line (paper)
      line_length_deg: 1
    choices:
      left: {key: left}
      right: {key: right}
  speed:
    title: Speed
    unit: ratio
    hardest: 1.01
    easiest: 2               # (paper)
    trial_s: 4.5
    abbreviations: [SDT]
    stimulus:
      gap_s: 0.5             # between the two intervals (paper)
    choices:
      first: {key: left}
      second: {key: right}
  coherence:
    title: Coherence
    unit: percent
    hardest: 1
    easiest: 100
    trial_s: 3
    abbreviations: [MCT]
    stimulus: {}
    choices:
      up: {key: up}
      down: {key: down}
      left: {key: left}
      right: {key: right}
  discontinuity:
    title: Discontinuity
    unit: percent
    hardest: 1
    easiest: 100
    trial_s: 3
    abbreviations: [MDT]
    stimulus:
      max_offset_deg: 0.5    # the boundary passes closer than this to the centre (paper)
    choices:
      split: {key: left}
      uniform: {key: right}
  form:
    title: Form from motion
    unit: percent
    hardest: 1
    easiest: 100
    trial_s: 3
    abbreviations: [FFM, 2D-FFM]
    stimulus:
      length_deg: 7.5        # of the minus and of both bars of the plus
      plus_width_deg: 1.8    # the minus is as wide as equal areas need (paper)
    choices:
      plus: {key: left}
      minus: {key: right}
  radial:
    title: Radial motion
    unit: percent
    hardest: 1
    easiest: 100
    trial_s: 3
    abbreviations: [RM, MCT-radial]
    stimulus: {}
    choices:
      expanding: {key: left}
      contracting: {key: right}

# A protocol has the settings below. Add a protocol of your own, or change one of these.
#   fields        mixed: each trial's side is unpredictable | blocked: one field at a time
#   placement     staircase: three down, one up | bayesian: each trial where it tells most
#   order         precomputed: the model's order | adaptive: the most information about the
#                 lesion group per minute | screen: the order under `screen`
#   stop          battery: run every test | settled: once the lesion group is settled
#                 | conclusion: once a deficit is shown, or every task is cleared
#                 | change: once the tasks that were impaired are measured again
#                 | time: once `budget_min` has been shared among all the tasks
#   field_checks  first: before a field's first test too | when_needed: only before a raised
#                 threshold or a worse field counts
#   budget_min    stop after about this many minutes; null for no limit
protocols:
  screen:
    {fields: mixed, placement: bayesian, order: screen, stop: conclusion, field_checks: when_needed}
  follow_up:
    {fields: mixed, placement: bayesian, order: screen, stop: change, field_checks: first}
  volunteer:
    {fields: mixed, placement: bayesian, order: screen, stop: time, field_checks: when_needed,
     budget_min: 24}
  rapid:
    {fields: mixed, placement: bayesian, order: adaptive, stop: settled, field_checks: when_needed}
  standard:
    {fields: mixed, placement: staircase, order: precomputed, stop: battery, field_checks: first}
  paper:
    {fields: blocked, placement: staircase, order: precomputed, stop: battery, field_checks: first}

staircase:
  steps_log10: [0.3, 0.2, 0.2, 0.15, 0.1]  # after 0, 1, 2... reversals; one down until the first
  min_trials: 10         # before a test can end out of range
  min_complete_trials: 45  # before it can end in range: a lucky start looks precise too soon
  max_trials: 80
  target_sd_log10: 0.125 # a test is complete once its threshold is known this well
  out_of_range_p: 0.97   # or once it lies outside the range with this probability

rapid:
  block_trials: 10       # test trials in each field between two choices of the next task
  # The session stops once the whole battery would add less than `min_gain` to the probability of
  # the leading finding. That is the gain required at `typical_min`; it rises in step with time.
  min_gain: 0.13
  typical_min: 8
  settled_p: null        # if given, also stop once one finding has this probability
  min_bits_per_min: 0    # if above 0, also stop once no test would tell this much about the group

screen:
  # The easiest to teach, then the paper's two most informative.
  # Any others follow in the model's order.
  tasks: [coherence, direction, discontinuity, radial, form, speed]
  block_trials: 30       # test trials in each field, before an undecided task makes way for another
  typical_min: 14        # for a healthy person, as shown before the session begins
  longest_min: 20        # it ends here at the latest, settled or not

follow_up:
  tasks: [coherence, direction]  # if the patient's last visit found no task impaired
  most_tasks: 3          # if it found more tasks impaired, only this many are measured again
  longest_min: 12

# Control trials (does the patient see the dots there?), practice trials (is the task
# understood?) and rechecks (can they still do what they did before?). Each run goes on until
# the odds of "can do it" against "guesses" reach its pass odds, or fall to 1 in `fail_odds`.
checks:
  able_p: 0.9            # share of these easy trials that an able patient gets right
  control_odds: 3        # for each of the aperture's three parts: 2 right in a row, of two choices
  practice_odds: 18      # 5 right in a row; also for each part of a field that may be blind
  later_practice_odds: 5 # 3 in a row: used once another task was done well, with `when_needed`
  recheck_odds: 33       # 6 right in a row
  fail_odds: 60          # 3 wrong in a row; calling a field unseen takes ten times these odds
  max_trials: 20         # a run this long ends with the likelier outcome; doubled for a field that
                         # may be blind
  control_every: 24      # a field's test trials between two of its control trials
  raised_factor: 2.5     # a threshold this many times the normal one counts only after checks
  recheck_after: 30      # after this many test trials, a raised threshold triggers the checks at
                         # once, if nothing has yet shown that its field is seen
  max_tasks_failed: 3    # end the session when this many tasks fail and none has passed
  side_practice_trials: 2  # before the first test, to teach keeping the eyes on the cross
  max_imbalance: 8       # the right answer is random, but no choice may lead another by more

# Signs of fatigue compare the latest trials with the earlier ones.
fatigue:
  recent_trials: 60
  control_errors: 2      # among the recent trials
  easy_errors: 3         # among the recent trials at levels passed with ease before
  slowing: 1.5           # median response time, as a multiple of the earlier one

# For the minutes left, the time budget and the choice of the next test.
minutes:
  teach_s: 30            # to teach a new task
  change_s: 5            # to change task
  answer_s: 1            # the part of `trial_s` that the patient's own response time replaces
  typical_trials: 60     # trials in a full test, with its share of the checks at the outset
  partner_trials: 6      # extra trials in a test with mixed fields, while the other field finishes
  practice_trials: 5     # before a new task
  rest_every_min: 4      # a rest comes at the next change of test after this long

display:
  distance_cm: 60        # offered first when calibrating
  fixation_deg: 0.4
  fixation_s: 0.5        # from the start of a trial to its dots
  pointing_factor: 2.5   # that time is so much longer for a patient who touches or points
  feedback_s: 0.7        # after a practice trial
  advance: auto          # auto | examiner: each trial waits for the `go_on` key
  saw_nothing_key: "n"   # "I saw nothing"; if this key has another use, a free one is shown
  max_late_s: 0.035      # a trial is uneven if one step is off by 2/3 of this, or two steps by 1/3
  max_timing_failures: 5 # in a row, before the session halts with a message
  max_gaze_deg: 2        # with an eye tracker, a gaze this far from the cross voids the trial

examiner_keys:
  go_on: space
  panel: e
  pause: p
  void: v
  undo: u
  skip: s
  stop: escape
  confirm: "y"

# Replaces sentences under `screen` in the English language file, as in `rest: Take a break.`
words: {}
