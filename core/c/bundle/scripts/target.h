// Names the archive that suits a compiler and its flags. CMake and PlatformIO compile this and read
// the error, which is the one output that every compiler gives, whatever its flags.

#if defined(__ARM_BIG_ENDIAN)
#error there is no archive for a big-endian processor
#elif defined(__ARM_ARCH_6M__) || defined(__ARM_ARCH_8M_BASE__)
#error archive=thumbv6m-none-eabi
#elif defined(__ARM_ARCH_7M__)
#error archive=thumbv7m-none-eabi
#elif defined(__ARM_ARCH_7EM__) && defined(__ARM_PCS_VFP)
#error archive=thumbv7em-none-eabihf
#elif defined(__ARM_ARCH_7EM__)
#error archive=thumbv7em-none-eabi
#elif __ARM_ARCH_PROFILE == 'M' && defined(__ARM_PCS_VFP)
#error archive=thumbv8m.main-none-eabihf
#elif __ARM_ARCH_PROFILE == 'M'
#error archive=thumbv8m.main-none-eabi
#elif __riscv_xlen != 32 || defined(__riscv_32e) || !defined(__riscv_float_abi_soft) || \
    !defined(__riscv_div) || !defined(__riscv_compressed)
#error there is no archive for this processor and ABI
#elif defined(__riscv_atomic)
#error archive=riscv32imac-unknown-none-elf
#else
#error archive=riscv32imc-unknown-none-elf
#endif
