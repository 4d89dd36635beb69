"""What the workflow needs around the science: settings, tables, trials and jobs."""
