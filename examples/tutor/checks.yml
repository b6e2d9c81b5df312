checks:
  - name: has the answer graded
    called: grade_answer
    when: { recorded: grade_answer }
  - maxSteps: 4
