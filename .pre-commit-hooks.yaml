- id: casecheck
  name: casecheck
  description: Judge the repository's solutions on their cases
  entry: casecheck
  language: rust
  pass_filenames: false
