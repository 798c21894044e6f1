id: covsense_covariance

label: Covariance

category: '[CovSense]/Matrices'

flags: [python]

parameters:
- id: type
  label: Input Type
  dtype: enum
  default: complex
  options: [complex, float]
  option_labels: [Complex, Float]
  hide: part
- id: channels
  label: Channels
  dtype: int
  default: '1'
  hide: ${ 'part' if channels == 1 else 'none' }
- id: lags
  label: Lags
  dtype: int
  default: '16'
- id: window
  label: Window (samples)
  dtype: int
  default: '1024'
- id: column_major
  label: Order
  dtype: enum
  default: 'False'
  options: ['False', 'True']
  option_labels: [Row-major, Column-major (gr-doa)]
  hide: part

inputs:
- domain: stream
  dtype: ${ type }
  multiplicity: ${ channels }

outputs:
- domain: stream
  dtype: complex
  vlen: ${ (channels * lags) ** 2 }

asserts:
- ${ 1 <= channels <= 64 }
- ${ 1 <= lags <= window }
- ${ channels * lags <= 1024 }

templates:
  imports: from gnuradio import covsense
  make: |-
    covsense.covariance(
        channels=${channels},
        lags=${lags},
        window=${window},
        column_major=${column_major},
    % if type == 'float':
        real=True,
    % endif
    )

documentation: |-
  The covariance matrix of each window of samples.

  Out: one matrix of size channels x lags per window. It is the mean of v v^H, where v[c * lags + l] is sample n + l of channel c. The stream is tagged with its geometry, so the blocks after it need only the matrix size.

  Lags: 16 or 32 for one antenna, 1 for an array.
  Window: samples per matrix; it may be longer than any buffer.

file_format: 1
