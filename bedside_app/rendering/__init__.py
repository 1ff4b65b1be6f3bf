"""Text layout, HTML pages and figures, shared by the reports and the patient's window."""
