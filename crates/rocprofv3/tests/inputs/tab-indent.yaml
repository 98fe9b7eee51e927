# Two passes over one program.
jobs:
	- kernel_trace: true
    output_format: [csv, json]
    output_file: "résumé_%pid%"
  - hip_trace: true
    hip_compiler_trace: false
    output_format:
      - pftrace
    collection_period: ["1:2:3"]
    minimum_output_data: 16
