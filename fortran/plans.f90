! What all kinds of plan share. penna.h states the contract of each call.
module penna_plans
    use penna_c_calls
    use penna_constants
    use penna_fields
    use penna_handles
    use penna_messages
    use penna_refusals
    implicit none
    private
    public :: penna_plan_destroy, penna_plan_explain, penna_plan_query, penna_plan_set_workspace

    type, public :: penna_plan_info
        character(PENNA_NAME_LENGTH) :: backend = ""
        integer(c_int) :: fields = 0, route = 0, exchanges = 0, peers = 0
        integer(c_int64_t) :: sent_bytes = 0, workspace_bytes = 0, message_bytes = 0
    end type

contains

    subroutine penna_plan_destroy(plan, status)
        type(penna_plan), intent(inout) :: plan
        integer(c_int), intent(out), optional :: status
        type(penna_plan) :: none
        integer(c_int) :: outcome

        outcome = c_plan_destroy(plan%handle)
        if (released(outcome)) plan = none
        call conclude(outcome, status)
    end subroutine

    subroutine penna_plan_query(plan, info, status)
        type(penna_plan), intent(in) :: plan
        type(penna_plan_info), intent(out) :: info
        integer(c_int), intent(out), optional :: status
        type(c_plan_info) :: c

        c%size = c_sizeof(c)
        call conclude(c_plan_query(plan%handle, c), status)
        info = penna_plan_info("", c%fields, c%route, c%exchanges, c%peers, c%sent_bytes, c%workspace_bytes, &
                               c%message_bytes)
        info%backend = string_at(c%backend)
    end subroutine

    subroutine penna_plan_explain(plan, text, status)
        type(penna_plan), intent(in) :: plan
        character(:), allocatable, intent(out) :: text
        integer(c_int), intent(out), optional :: status
        type(c_ptr) :: address

        call conclude(c_plan_explain(plan%handle, address), status)
        text = string_at(address)
    end subroutine

    subroutine penna_plan_set_workspace(plan, workspace, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: workspace
        integer(c_int), intent(out), optional :: status
        type(c_tune_options) :: options
        type(c_choice) :: choice
        type(span) :: memory

        memory = span_of(workspace, "workspace")
        if (memory%code == ACCEPTED) then
            call conclude(c_plan_set_workspace(plan%handle, memory%address, memory%bytes), status)
        else ! as refuse_set_up() does, by the one set-up call on a plan that quotes an integer
            options%size = c_sizeof(options)
            choice%size = c_sizeof(choice)
            call conclude(c_plan_tune(plan%handle, memory%code, options, choice), status)
        end if
    end subroutine
end module
