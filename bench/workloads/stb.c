// The bodies of stb's libraries for images, which come as headers.

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_NO_SIMD
#define STBI_ONLY_JPEG
#include "stb_image.h"
#include "stb_image_resize.h"
#include "stb_image_write.h"
