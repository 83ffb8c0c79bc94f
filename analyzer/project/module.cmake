# The cache on disk tells one build from another by the linker's digest.
target_link_options(keylint_core PUBLIC LINKER:--build-id=sha1)
