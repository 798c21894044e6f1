id: covsense_event_log

label: Event Log

category: '[CovSense]/Recording'

flags: [python]

parameters:
- id: path
  label: File
  dtype: file_save
  default: events.jsonl
- id: format
  label: Format
  dtype: enum
  default: auto
  options: [auto, jsonl, csv]
  option_labels: [From the extension, JSON Lines, CSV]
  hide: part
- id: note
  label: Label
  dtype: string
  default: ''
  hide: ${ 'none' if note else 'part' }
- id: starts
  label: Log
  dtype: enum
  default: 'False'
  options: ['False', 'True']
  option_labels: [Finished events, Starts too]
  hide: part

inputs:
- id: events
  domain: message

asserts:
- "${ len(path) > 0  # Pick a File to append to }"

templates:
  imports: from gnuradio import covsense
  make: covsense.event_log(${path}, format='${format}', label=${note}, starts=${starts})

documentation: |-
  Appends a line to a file for each event, as it ends. Connect the "events" port of a sensor, or any port that sends dictionaries.

  Out: one line per event, with the UTC time at which it was logged and the event's fields. What the file already holds is kept. If the disk fills up, an error is logged, the flowgraph goes on, and the last 10000 events are written once there is room.

  Format: by default CSV for a name that ends in .csv, else JSON Lines.
  Label: text for every line, such as the name of the site or antenna.
  Log: "Starts too" also writes a line as soon as a transmission is certain, for programs that follow the file.

file_format: 1
