- id: rpa-validate
  name: rpa validate
  description: Check every flow under flows/, or under the folders in args.
  language: golang
  entry: rpa validate
  args: [flows]
  # A change to one file can break the flows that use it, so the whole folder is checked.
  pass_filenames: false
  files: (?i)\.ya?ml$
