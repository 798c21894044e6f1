id: covsense_channel_sensor

label: Channel Sensor

category: '[CovSense]/Detection'

flags: [python]

parameters:
- id: subbands
  label: Subbands
  dtype: int
  default: '64'
- id: window
  label: 'Window (0: 256 x subbands)'
  dtype: int
  default: '0'
  hide: ${ 'none' if window else 'part' }
- id: pfa
  label: False Alarm Rate
  dtype: real
  default: '0.001'
- id: sample_rate
  label: Sample Rate (Hz)
  dtype: real
  default: '0'
  hide: ${ 'none' if sample_rate else 'part' }
- id: center_frequency
  label: Center Freq (Hz)
  dtype: real
  default: '0'
  hide: ${ 'none' if center_frequency else 'part' }
- id: settle
  label: Settling Time (s)
  dtype: real
  default: '0.05'
  hide: part
- id: outputs
  label: Outputs
  dtype: enum
  default: decision
  options: [decision, all]
  option_labels: [Occupied, Also valid and SNR]
  hide: part

inputs:
- domain: stream
  dtype: complex
- id: reset
  domain: message
  optional: true

outputs:
- label: occupied
  domain: stream
  dtype: byte
  vlen: ${ subbands }
- label: valid
  domain: stream
  dtype: byte
  hide: ${ outputs != 'all' }
- label: snr_db
  domain: stream
  dtype: float
  vlen: ${ subbands }
  hide: ${ outputs != 'all' }
- id: events
  domain: message
  optional: true

asserts:
- "${ 2 <= subbands <= 4096  # Subbands is how many parts the band is cut into }"
- "${ window == 0 or 8 * subbands <= window <= 2 ** 28  # Window needs 8 samples or more for each subband }"
- "${ 1e-9 <= pfa <= 0.5  # False Alarm Rate is a probability, such as 0.001, not a percentage }"
- "${ sample_rate >= 0  # Sample Rate is in Hz, or 0 if unknown }"
- "${ 0 <= settle <= 60  # Settling Time is in seconds }"

templates:
  imports: from gnuradio import covsense
  make: |-
    covsense.channel_sensor(
        subbands=${subbands},
        pfa=${pfa},
        window=(${window}) or None,
        sample_rate=(${sample_rate}) or None,
        center_frequency=(${center_frequency}) or None,
        settle=${settle},
    )
  callbacks:
  - set_pfa(${pfa})
  - set_sample_rate((${sample_rate}) or None)
  - set_center_frequency((${center_frequency}) or None)

documentation: |-
  Tells which parts of the band are occupied, with no calibration.

  Out, one item per window:
  - occupied: a byte per subband, from the lowest frequency up; subband number subbands // 2 is at the centre.
  - valid: 0 if the window could not be judged. It is then not known to be free.
  - snr_db: within each subband.
  - events: a dictionary at the start and stop of each patch of adjacent occupied cells.

  Settings:
  - Subbands: make them as wide as the narrowest signal.
  - Window: longer finds weaker signals. From 128 x subbands, a neighbour 40 dB stronger does not leak.
  - False Alarm Rate: the probability for each subband of each window.
  - Sample Rate, Center Freq: put events in Hz. Leave them 0 if unknown, or if the source tags its stream with rx_rate and rx_freq.
  - Settling Time: how long after a retune, or any message to "reset", windows are not valid. The noise is then learned anew.

file_format: 1
