/* Translates LLVM IR of up to 1 MiB on standard input to SPIR-V on standard output. The arguments are flags. */
#include <llspv.h>
#include <stdio.h>

int main(int argc, char **argv) {
  static char input[1 << 20];
  size_t size = fread(input, 1, sizeof input, stdin);
  if (!feof(stdin)) {
    fprintf(stderr, "the input is too large for this example, or cannot be read\n");
    return 1;
  }

  const char *const *flags = argc > 1 ? (const char *const *)argv + 1 : NULL;
  llspv_result *result = llspv_translate(input, size, flags, NULL);
  for (size_t i = 0; i < result->diagnostic_count; i++) fprintf(stderr, "%s\n", result->diagnostics[i].text);
  int done = result->status == LLSPV_OK && fwrite(result->data, 1, result->size, stdout) == result->size;
  llspv_free(result);
  return done ? 0 : 1;
}
