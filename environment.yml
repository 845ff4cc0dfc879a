name: kerma
channels: [conda-forge, nodefaults]
dependencies:
  - gcc_linux-64=15     # ITK's CMake files need C enabled
  - gxx_linux-64=15
  - sysroot_linux-64=2.28
  - cmake=4
  - ninja=1
  - ccache=4
  - cuda-version=13.0   # needs driver 580 or newer, and a GPU from Turing on
  - cuda-nvcc
  - cuda-cudart-static
  - qt6-main=6.12
  - vtk=9.7             # not vtk-base, with which find_package(VTK) fails
  - viskores=1.1        # 1.2 brings a second, software-only Mesa
  - glm=1.0
  - libitk-devel=5.4
  - libxraylib=4.3
  - tomlplusplus=3.3
  - nlohmann_json=3.12
  - cli11=2.7
  - tbb-devel=2023
  - fmt=12
  - gtest=1.18
  - zlib=1.3
  - libpng=1.6
  - assimp=6.0
  - muparser=2.3
  - openmpi=5
  - meshoptimizer=1.0   # only as a peer in the benchmark
