"""What pages, figures and the patient's window share in order to draw."""
