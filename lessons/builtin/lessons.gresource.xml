<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/rowscope/lessons">
    <file>01-keys.lesson</file>
    <file>02-splits.lesson</file>
    <file>03-hot-spots.lesson</file>
    <file>04-salt.lesson</file>
    <file>05-bounds.lesson</file>
    <file>06-spread.lesson</file>
    <file>07-cells.lesson</file>
    <file>08-patterns.lesson</file>
    <file>09-any-table.lesson</file>
    <file>11-hot-phone.lesson</file>
    <file>12-missing-month.lesson</file>
    <file>13-unknown-salt.lesson</file>
    <file>14-repair.lesson</file>
    <file>15-last-night.lesson</file>
    <file>16-new-key.lesson</file>
    <file>17-inherited.lesson</file>
  </gresource>
</gresources>
