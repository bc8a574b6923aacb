"""Times every public name at three sizes, to find cost that grows faster than the job."""
