"""translate.py LIBRARY INPUT OUTPUT [FLAG...]: translates LLVM IR to SPIR-V with libllspv."""

import sys
from ctypes import CDLL, POINTER, Structure, c_char_p, c_int, c_int32, c_int64, c_size_t, c_void_p, string_at
from pathlib import Path


class Diagnostic(Structure):
    _fields_ = [(name, c_char_p) for name in ("kind", "code", "function", "cause", "hint", "text")] + [
        ("offset", c_int64), ("line", c_int32), ("column", c_int32), ("is_warning", c_int32)]


class Result(Structure):
    _fields_ = [("status", c_int), ("verdict", c_int), ("data", c_void_p), ("size", c_size_t),
                ("diagnostics", POINTER(Diagnostic)), ("diagnostic_count", c_size_t)]


library, source, output, *flags = sys.argv[1:]
llspv = CDLL(library)
llspv.llspv_translate.argtypes = [c_char_p, c_size_t, POINTER(c_char_p), c_void_p]
llspv.llspv_translate.restype = POINTER(Result)
llspv.llspv_free.argtypes = [POINTER(Result)]
llspv.llspv_free.restype = None

module = Path(source).read_bytes()
flag_list = (c_char_p * (len(flags) + 1))(*(flag.encode() for flag in flags))
pointer = llspv.llspv_translate(module, len(module), flag_list, None)
result = pointer.contents
for diagnostic in result.diagnostics[: result.diagnostic_count]:
    print(diagnostic.text.decode(), file=sys.stderr)
status = result.status
if status == 0:
    Path(output).write_bytes(string_at(result.data, result.size))
llspv.llspv_free(pointer)
sys.exit(status)
