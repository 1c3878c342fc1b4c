!dir$ ignore_tkr (d) values
type(penna_context), intent(in) :: context
integer(c_int), intent(in) :: op
integer(PENNA_STREAM_KIND), intent(in), optional :: stream
integer(c_int), intent(out), optional :: status

call reduce_field(context, penna_field(values), op, stream, status)
