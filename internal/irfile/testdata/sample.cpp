// Exceptions, virtual calls, constructors of globals and variadic functions, which kernels lack.
namespace shapes { struct Shape { virtual ~Shape(); virtual int sides() const; static const int most = 9; }; }
struct Square : shapes::Shape { int sides() const override { return 4; } };
Square square;
thread_local int calls;
const char *describe(int);

int sum(int n, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, n);
  int values[n], total = 0;
  for (int i = 0; i < n; i++) total += values[i] = __builtin_va_arg(list, int);
  __builtin_va_end(list);
  return total + values[total % n];
}

const char *name(const shapes::Shape &shape) {
  using shapes::Shape;
  static int failures;
  struct Guard { ~Guard() { calls++; } } guard;
  try {
    return __builtin_expect(shape.sides() > Shape::most, 0) ? "many" : describe(shape.sides());
  } catch (int code) {
    return describe(code + failures++);
  }
}
