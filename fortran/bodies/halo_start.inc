!dir$ ignore_tkr (d) array
type(penna_plan), intent(in) :: plan
integer(PENNA_STREAM_KIND), intent(in), optional :: stream
integer(c_int), intent(out), optional :: status

call start_fields(plan, [penna_field(array)], stream, status)
