- insert:
    - id: file-patch
      name: ./file-patch.ts
      config: { forge: "http://${FORGE_HOST}" }
    - id: fixer
      name: drover-harness/agent
      config:
        prompt: You fix the bug that a ticket describes. When the tests pass, file your change with file_patch.
        tools:
          allow: [read, glob, grep, edit, bash, file_patch]
          ask: [file_patch]
        extendable: {}
        setup:
          command: 'git clone --quiet "http://drover:$FORGE_TOKEN@${FORGE_HOST}/shop.git" .'
          network: ["${FORGE_HOST}"]
          credentials: [FORGE_TOKEN]
