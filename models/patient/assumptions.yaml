# What Bedside takes healthy people and deficits to be like. No patient has sat this battery, so
# each figure either comes from public data on another test, or is assumed. A clinic's norms
# replace them part by part, and each session stores those that it ran under.
#
# Levels are in each task's own unit. SDs, shifts and sizes are in log10.
# docs/methods.md lists the sources.
version: 1

# Healthy people, once they have learnt a task, with dots that last a second.
normal_levels:
  value: {direction: 4, speed: 1.2, coherence: 15, discontinuity: 20, form: 20, radial: 15}
  source: assumed
level_error_sd:       # how far those levels may be wrong, all together
  value: 0.176
  source: assumed
task_level_error_sd:  # and how much further on each task
  value: 0.114
  source: assumed
duration_exponent:    # thresholds rise by 1.3 times at 500 ms, 1.6 at 300 ms and 2.0 at 200 ms
  value: 0.4
  source: Katz's and Stine's public coherence data

# How healthy people differ from each other, and one person's two fields.
person_sd:
  value: 0.18
  source: Rausch and Zehetleitner 2014
person_task_sd:       # further, on each task
  value: 0.12
  source: assumed
asymmetry_sd:         # between the two fields, on all tasks together
  value: 0.07
  source: assumed
task_asymmetry_sd:    # further, on each task
  value: 0.05
  source: assumed

# How one person's thresholds scatter, beyond the sampling error of their trials.
mixed_run_sd:         # of a test whose trials are interleaved with the other field's
  value: 0.07
  source: Joo et al. 2017 give 0.06 to 0.12, in children
blocked_run_sd:       # of a test that is run at another time, as attention wanders
  value: 0.19
  source: Joo et al. 2017, in children
order_sd:             # practice or fatigue between two blocks
  value: 0.05
  source: assumed
day_sd:               # a good or a bad day
  value: 0.05
  source: assumed

# Thresholds start too high, and fall exponentially with the trials done.
shared_learning:      # over the session
  value: 0.25
  source: Rausch and Zehetleitner 2014 give 0.45 in all; the split is assumed
task_learning:        # anew on each task
  value: 0.2
  source: Rausch and Zehetleitner 2014 give 0.45 in all; the split is assumed
learning_trials:      # the time constant
  value: 55
  source: Rausch and Zehetleitner 2014
retest_practice:      # how much lower a later visit's thresholds may be, from practice alone
  value: 0.12
  source: assumed

# Answering. Each table gives the chance of each of its values.
slope:                # of the Weibull curve. A person's own slope cancels between their two fields
  value: 1.6
  source: Rausch and Zehetleitner 2014
looking_share:        # of trials that are looked at unnoticed, which shrinks a deficit as much
  value: 0.1
  source: Plomecka's public data on people of 60 to 80 give 0.18; that half are missed is assumed
omission_rates:       # the share of trials that anyone fails to attend to, in both fields alike
  value: {0.05: 0.8, 0.18: 0.2}
  source: assumed
one_sided_omission_rates:  # the same in one field, for a patient who is inattentive there
  value: {0.27: 0.7, 0.5: 0.3}
  source: assumed
one_sided_omission_chances:  # of such inattention; `recorded` is for a known loss or neglect
  value: {contralesional: 0.15, ipsilesional: 0.02, recorded: 0.5}
  source: assumed

# Deficits.
deficit_chances:      # of a deficit in one field, or in both on some tasks, or on all
  value: {contralesional: 0.4, ipsilesional: 0.07, both_on_some_tasks: 0.02, both: 0.05}
  source: assumed
deficit_sizes:        # twofold to twelvefold
  value: {0.3: 0.1, 0.48: 0.35, 0.6: 0.3, 0.8: 0.15, 1.1: 0.1}
  source: assumed
extents_in_both:      # the chance that each task is affected, for a loss on some tasks in both
  value: {0.8: 0.6, 0.25: 0.4}
  source: assumed
deficit_extents:      # the same for a deficit in one field
  value: {1: 0.55, 0.5: 0.25, 0.15: 0.2}
  source: assumed; selective deficits are reported by Vaina's group, and Schenk and Zihl 1997

# Lesion groups. After changing these or any figure above, run scripts/reference_model.py.
lesion_groups:        # the chance of a deficit, and then that it is on every task; and its size in
  value:              # each field, as a share of the sizes above
    occipito-temporal: {chance: 0.2, on_every_task: 0, contra: 1, ipsi: 0}
    occipito-parietal: {chance: 0.8, on_every_task: 0.4, contra: 1, ipsi: 0.15}
    dorsal-parietal: {chance: 0.8, on_every_task: 0.7, contra: 0.65, ipsi: 0.65}
    frontal: {chance: 0, on_every_task: 0, contra: 0, ipsi: 0}
  source: assumed, to fit the pattern in Vaina et al. 2001 and 2010

# A task is cleared when all three hold. These trade the patient's minutes against missed deficits.
clearing_odds:        # its own answers favour no deficit over a fourfold one by these odds
  value: 2.05
  source: chosen by simulation
residual_chance:      # its chance of a threefold deficit, given every answer, is below this
  value: 0.07
  source: chosen by simulation
level_clearing_odds:  # the answers favour a normal level over a loss in both fields by these odds
  value: 1.9
  source: chosen by simulation
omission_flag_chance: # a field is flagged for omissions when they are this likely
  value: 0.75
  source: assumed
