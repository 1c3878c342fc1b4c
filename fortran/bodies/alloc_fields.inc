type(penna_layout_info) :: info
type(c_ptr) :: address

nullify (array)
call alloc_layouts(context, layout, fields, storage_size(array), global, address, info, status)
if (.not. c_associated(address)) return
call c_f_pointer(address, array, [info%upper - info%lower + 1, int(max(fields, 0), c_int64_t)])
array(info%lower(1):, info%lower(2):, info%lower(3):, 1:) => array
