<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/rowscope/schemes">
    <file>calls-299.scheme</file>
    <file>calls-day.scheme</file>
    <file>calls-letters.scheme</file>
    <file>calls-phone.scheme</file>
    <file>calls-sum.scheme</file>
    <file>calls-year.scheme</file>
    <file>calls.scheme</file>
    <file>concat-hash-100.scheme</file>
    <file>daily-top.scheme</file>
    <file>last4-hash-6.scheme</file>
    <file>last4-xor-100.scheme</file>
    <file>last4-xor-6.scheme</file>
    <file>reversed-desc.scheme</file>
    <file>time-first.scheme</file>
    <file>timeline.scheme</file>
  </gresource>
</gresources>
