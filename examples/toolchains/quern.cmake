# Cross builds with Quern. Choose the target with -DQUERN_TARGET=aarch64-linux or riscv64-linux.
set(QUERN_TARGET aarch64-linux CACHE STRING "The target that Quern builds for")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES QUERN_TARGET)
string(REGEX REPLACE "-.*" "" CMAKE_SYSTEM_PROCESSOR ${QUERN_TARGET})
set(CMAKE_SYSTEM_NAME Linux)

set(CMAKE_C_COMPILER quern-cc --target=${QUERN_TARGET} --libc=bundled)
find_program(CMAKE_AR quern-ar REQUIRED)
find_program(CMAKE_RANLIB quern-ranlib REQUIRED)
find_program(CMAKE_NM quern-nm REQUIRED)
find_program(CMAKE_STRIP quern-strip REQUIRED)

# For ctest.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-${CMAKE_SYSTEM_PROCESSOR})
