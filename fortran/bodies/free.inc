type(c_ptr) :: address

address = c_null_ptr
if (associated(array)) address = c_loc(array)
call free_address(context, address, status)
if (.not. c_associated(address)) nullify (array)
