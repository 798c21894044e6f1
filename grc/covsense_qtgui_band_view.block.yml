id: covsense_qtgui_band_view

label: QT GUI Band View

category: '[CovSense]/Displays'

flags: [python]

parameters:
- id: title
  label: Title
  dtype: string
  default: ''
  hide: ${ 'none' if title else 'part' }
- id: subbands
  label: Subbands
  dtype: int
  default: '64'
- id: window
  label: 'Window (0: 256 x subbands)'
  dtype: int
  default: '0'
  hide: ${ 'none' if window else 'part' }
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
- id: span
  label: Time Span (s)
  dtype: real
  default: '10'
- id: range_db
  label: Color Range (dB)
  dtype: real
  default: '20'
  hide: part
- id: update_period
  label: Update Period (s)
  dtype: real
  default: '0.1'
  hide: part
- id: gui_hint
  label: GUI Hint
  dtype: gui_hint
  hide: part

inputs:
- label: occupied
  domain: stream
  dtype: byte
  vlen: ${ subbands }
- label: valid
  domain: stream
  dtype: byte
- label: snr_db
  domain: stream
  dtype: float
  vlen: ${ subbands }
- id: events
  domain: message
  optional: true

asserts:
- "${ 2 <= subbands <= 4096  # Subbands is how many parts the band is cut into }"
- "${ 0 <= window <= 2 ** 30  # Window is the sensor's, in samples }"
- "${ 1 <= range_db <= 200  # Color Range is a positive number of dB }"
- "${ sample_rate >= 0  # Sample Rate is in Hz, or 0 if unknown }"
- "${ 0.001 <= span <= 1e6  # Time Span is in seconds }"
- "${ 0.01 <= update_period <= 60  # Update Period is in seconds }"

templates:
  imports: from gnuradio.covsense import displays
  make: |-
    displays.band_view(
        subbands=${subbands},
        window=(${window}) or None,
        range_db=${range_db},
        sample_rate=(${sample_rate}) or None,
        center_frequency=(${center_frequency}) or None,
        span=${span},
        title=${title},
        update_period=${update_period},
    )
    self._${id}_win = self.${id}.widget()
    ${gui_hint() % ('self._%s_win' % id)}
  callbacks:
  - set_span(${span})
  - set_sample_rate((${sample_rate}) or None)
  - set_center_frequency((${center_frequency}) or None)

documentation: |-
  Shows a band as a waterfall with each event boxed, and how much of the time each subband is occupied.

  Inputs:
  Connect each to the Channel Sensor's output of the same name, with its Outputs set to "Also valid and SNR". Without "events" there are no boxes.

  What it shows:
  The newest window is at the top. Occupied cells run from purple to yellow, free ones are dark blue, grey could not be judged, and hatched has no data. Occupancy is over the valid windows in view. A retune starts the picture anew.

  Settings:
  - Subbands, Window, Sample Rate, Center Freq: the same as the sensor's. The tags rx_rate and rx_freq are followed.
  - Color Range: the power over the noise that is drawn brightest.
  - Time Span: how much of the past is shown. However long it is, one occupied window stays visible. With no sample rate, a second is taken as 250000 samples.
  - GUI Hint: the place in the window, as row, column, rows, columns.

file_format: 1
