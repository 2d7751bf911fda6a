#include "adler32.h"
#include <node_api.h>

static napi_value call_adler32(napi_env env, napi_callback_info info) {
  napi_value argument, result;
  size_t count = 1, length;
  void *bytes;
  napi_get_cb_info(env, info, &count, &argument, NULL, NULL);
  if (napi_get_buffer_info(env, argument, &bytes, &length) != napi_ok) {
    napi_throw_type_error(env, NULL, "expected a Uint8Array");
    return NULL;
  }
  napi_create_uint32(env, adler32(bytes, length), &result);
  return result;
}

NAPI_MODULE_INIT() {
  napi_property_descriptor function = {"adler32", .method = call_adler32};
  napi_define_properties(env, exports, 1, &function);
  return exports;
}
