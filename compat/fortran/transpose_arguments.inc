! The arguments of a transpose.
type(cudecompHandle), intent(in) :: handle
type(cudecompGridDesc), intent(in) :: grid_desc
ANY_ARRAY :: input, output, work
integer, intent(in) :: dtype
integer, intent(in), optional :: input_halo_extents(3), output_halo_extents(3), input_padding(3), output_padding(3)
ANY_STREAM, intent(in), optional :: stream
