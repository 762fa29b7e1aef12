! Loops that time themselves. It prints, and takes -fopenmp and -DWITH_MPI, as timed.c does.
program timed
  use iso_c_binding
#ifdef WITH_MPI
  use mpi_f08
#endif
  implicit none
  interface
    integer(c_int) function clock_gettime(clock, now) bind(c)
      import
      integer(c_int), value :: clock
      integer(c_long) :: now(2)
    end function
  end interface
  integer, parameter :: process_clock = 2, thread_clock = 3, kernels = 4
  character(*), parameter :: names(kernels) = ['stencil', 'sparse ', 'arrays ', 'chain  ']
  integer :: first(kernels), last(kernels), n, steps, step, i, k, rank = 0
  real(8) :: seconds(kernels) = 0, x = 1
  real(8), allocatable :: u(:, :), v(:, :), a(:), b(:)
  integer, allocatable :: column(:, :)
  character(20) :: text

#ifdef WITH_MPI
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
#endif
  call get_command_argument(1, text)
  read (text, *) steps
  n = 100 + command_argument_count()
  allocate (u(n, n), v(n, n), a(n*20), b(n*20), column(n/4, n*20))
  call random_number(u)
  call random_number(a)
  v = 0
  b = 0
  column = reshape([(1 + mod(i*7919, size(a)), i=1, size(column))], shape(column))
  do step = 1, steps
    !$omp parallel
    call stencil(n, u, v)
    call sparse(size(column, 1), size(a), column, a, b)
    !$omp end parallel
    call arrays(size(a), a, b)
    call chain(n*20000*(rank + 1), x)
#ifdef WITH_MPI
    call MPI_Barrier(MPI_COMM_WORLD)
#endif
  end do
  print '(i0, 1x, i0, 1x, f0.4, 1x, a)', (first(k), last(k), seconds(k), trim(names(k)), k=1, kernels)
  print '(a, f0.4, a, g0)', '0 0 ', now(process_clock), ' all ', x + v(2, 2) + b(1)
#ifdef WITH_MPI
  call MPI_Finalize()
#endif
contains
  real(8) function now(clock)
    integer, intent(in) :: clock
    integer(c_long) :: time(2)
    if (clock_gettime(clock, time) /= 0) error stop
    now = time(1) + 1d-9*time(2)
  end function

  subroutine finish(kernel, start, first_line, last_line)
    integer, intent(in) :: kernel, first_line, last_line
    real(8), intent(in) :: start
    real(8) :: spent
    spent = now(thread_clock) - start
    !$omp critical
    seconds(kernel) = seconds(kernel) + spent
    first(kernel) = first_line
    last(kernel) = last_line
    !$omp end critical
  end subroutine

  subroutine stencil(n, u, v)
    integer :: n, r, i, j, line
    real(8) :: u(n, n), v(n, n), start
    start = now(thread_clock); line = __LINE__
    do r = 1, 2500
      !$omp do
      do j = 2, n - 1
        do i = 2, n - 1
          v(i, j) = 0.2d0*(v(i, j) + u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1))
        end do
      end do
      !$omp end do nowait
    end do
    call finish(1, start, line, __LINE__)
  end subroutine

  subroutine sparse(width, n, column, a, b)
    integer :: width, n, column(width, n), r, i, j, line
    real(8) :: a(n), b(n), start
    start = now(thread_clock); line = __LINE__
    do r = 1, 500
      !$omp do
      do i = 1, n
        b(i) = 0
        do j = 1, width
          b(i) = b(i) + a(column(j, i))
        end do
      end do
      !$omp end do nowait
    end do
    call finish(2, start, line, __LINE__)
  end subroutine

  subroutine arrays(n, a, b)
    integer :: n, r, line
    real(8) :: a(n), b(n), start
    start = now(thread_clock); line = __LINE__
    do r = 1, 10000
      b = 0.5d0*b + a
    end do
    call finish(3, start, line, __LINE__)
  end subroutine

  subroutine chain(n, x)
    integer :: n, i, line
    real(8) :: x, start
    start = now(thread_clock); line = __LINE__
    do i = 1, n
      x = x*0.999d0 + 1/(x + 2)
    end do
    call finish(4, start, line, __LINE__)
  end subroutine
end program
