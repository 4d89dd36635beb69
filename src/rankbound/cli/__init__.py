"""The command line. Modules here import the rest only when a command runs, so that --help is instant."""
