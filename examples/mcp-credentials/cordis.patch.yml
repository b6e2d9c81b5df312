- insert:
    - id: notes
      name: drover-harness/mcp
      config:
        url: ${NOTES_URL}
        # Lists the tools. A call carries its caller's credential `notes` instead.
        headers: { authorization: Bearer token-of-drover }
        credential: notes
        startMs: 60000
