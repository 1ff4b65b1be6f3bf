"""A session's state and the policy that chooses its next step: no database, window or clock."""
