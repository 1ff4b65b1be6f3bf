"""The statistics of a validation study: proportions, agreement between visits, and sample sizes."""
