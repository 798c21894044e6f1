id: covsense_activity_estimator

label: Activity Estimator

category: '[CovSense]/Activity'

flags: [python]

parameters:
- id: slot
  label: Slot (samples)
  dtype: int
  default: '2048'
- id: bins
  label: Bins
  dtype: int
  default: '64'
  options: [16, 32, 64, 128, 256]
  hide: part
- id: method
  label: Method
  dtype: enum
  default: auto
  options: [auto, tensor]
  option_labels: [Auto, Tensor decomposition]
- id: count
  label: 'Transmitters (0: find)'
  dtype: int
  default: '0'
  hide: ${ 'none' if method == 'tensor' else 'all' }
- id: signatures
  label: Signatures File
  dtype: file_open
  default: ''
  hide: ${ 'none' if signatures else 'part' }
- id: relearn
  label: 'Relearn Every (slots, 0: never)'
  dtype: int
  default: '1024'
  hide: part
- id: delay
  label: Learning Delay (slots)
  dtype: int
  default: '512'
  hide: ${ 'part' if relearn else 'all' }
- id: retire
  label: Retire After (slots)
  dtype: int
  default: '16384'
  hide: ${ 'part' if relearn else 'all' }
- id: save
  label: Save Signatures To
  dtype: file_save
  default: ''
  hide: ${ 'none' if save else 'part' }

inputs:
- domain: stream
  dtype: complex
- id: reset
  domain: message
  optional: true

outputs:
- label: mask
  domain: stream
  dtype: byte
- label: valid
  domain: stream
  dtype: byte
  optional: true
- id: activity
  domain: message
  optional: true

asserts:
- "${ 4 * bins <= slot <= 2 ** 16  # Slot needs 4 samples or more for each bin, and 65536 at most }"
- "${ bins in (16, 32, 64, 128, 256, 512, 1024)  # Bins is a power of two }"
- "${ 0 <= count <= 8  # Transmitters is at most 8, or 0 to find how many }"
- "${ relearn >= 64 or (relearn == 0 and len(signatures) > 0)  # Relearn every 64 slots or more; never to relearn, pick a Signatures File }"
- "${ 0 <= delay <= 16 * (relearn or delay)  # Learning Delay is in slots, up to 16 times Relearn Every }"
- "${ retire >= 1  # Retire After is a number of slots }"

templates:
  imports: from gnuradio import covsense
  make: |-
    covsense.activity_estimator(
        slot=${slot},
        bins=${bins},
        method='${method}',
    % if method == 'tensor':
        count=(${count}) or None,
    % endif
        signatures=${signatures} or None,
        relearn=(${relearn}) or None,
        delay=${delay},
        retire=${retire},
        save=${save} or None,
    )

documentation: |-
  Tells up to eight transmitters apart from one antenna, even where their packets overlap in time and frequency. It learns them from the stream.

  Out, one item per slot:
  - mask: bit m is set while transmitter m is on. A transmitter keeps its bit.
  - valid: 0 until the first signatures are learned, 128 + delay slots in, and for bad samples.
  - activity: messages with each transmitter's spectrum and duty cycle, and each packet's start and stop.

  Settings:
  - Slot: a quarter of the shortest packet, or less.
  - Bins: the resolution of the spectra. Raise it for narrow signals that lie close together.
  - Method: leave on Auto. The tensor method needs idle slots and stronger signals.
  - Relearn Every, Retire After: how soon a newcomer is noticed, and how long a silent transmitter keeps its bit.
  - Learning Delay: what is learned applies this many slots later. Make it last at least half a second, so that a live radio is not held up.
  - Signatures File: start from saved signatures, with no wait. Save Signatures To: written after each learning.

file_format: 1
