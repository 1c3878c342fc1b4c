!dir$ ignore_tkr (d) array
type(penna_file), intent(in) :: file
character(*), intent(in) :: name
type(penna_layout), intent(in) :: layout
integer(c_int), intent(out), optional :: status

call write_field(file, name, layout, penna_field(array), status)
