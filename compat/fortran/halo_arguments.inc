! The arguments of a halo update.
type(cudecompHandle), intent(in) :: handle
type(cudecompGridDesc), intent(in) :: grid_desc
ANY_ARRAY :: input, work
integer, intent(in) :: dtype, halo_extents(3), dim
logical, intent(in), optional :: halo_periods(3)
integer, intent(in), optional :: padding(3)
ANY_STREAM, intent(in), optional :: stream
