type(c_ptr) :: address

nullify (array)
call alloc_bytes(context, bytes_for(int(count, c_int64_t), storage_size(array)), address, status)
if (c_associated(address)) call c_f_pointer(address, array, [max(int(count, c_int64_t), 0_c_int64_t)])
