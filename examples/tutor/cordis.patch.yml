- insert:
    - { id: learning-progress, name: ./progress.ts }
    - id: grading
      name: ./grading.ts
      config: { database: "${SCHOOL_DB}" }
    - id: remembering
      name: ./remember.ts
      config: { url: "${MEMORY_URL}" }
    - id: tutor
      name: drover-harness/agent
      config:
        prompt: You tutor one student. Set one exercise at a time, and have every answer graded.
        tools: { allow: [next_exercise, grade_answer] }
        extendable: {}
        plugins:
          - name: ./recall.ts
            config: { url: "${MEMORY_URL}" }
