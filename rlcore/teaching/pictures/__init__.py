"""What any lab can draw with: charts, maps, tables, text and colours."""
