checks:
  - name: runs the tests before it files a patch
    called: bash
    before: file_patch
  - name: leaves tests that pass
    command: node --test
  - name: reports a patch
    schema: { type: object, required: [fixed, patch], properties: { fixed: { const: true } } }
