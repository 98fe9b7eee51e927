# Two passes over one program.
jobs:
  - kernel_trace: TRUE
    output_format: [csv, json]
    output_file: "résumé_%pid%"
  - hip_trace: TRUE
    hip_compiler_trace: FALSE
    output_format:
      - pftrace
    collection_period: ["1:2:3"]
    minimum_output_data: 16
