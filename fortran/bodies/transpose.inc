!dir$ ignore_tkr (d) in
!dir$ ignore_tkr (d) out
type(penna_plan), intent(in) :: plan
integer(PENNA_STREAM_KIND), intent(in), optional :: stream
integer(c_int), intent(out), optional :: status

call transpose_fields(plan, [penna_field(in)], [penna_field(out)], stream, status)
