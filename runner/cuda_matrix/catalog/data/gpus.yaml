# NVIDIA's GPUs, by compute capability. Every value is read as text.
# The capabilities are from NVIDIA's list of CUDA GPUs, and from public tables for the older cards.
#
# last_driver: the last driver branch that supports them, where NVIDIA has named one
# tegra:       part of a Jetson, whose driver comes with its system and is numbered apart
# models:      a name stands for its variants too: `A100` for the A100-SXM4-40GB

3.0:
  architecture: Kepler
  last_driver: 470
  models: [Tesla K10, GRID K520, GeForce GTX 660, GeForce GTX 670, GeForce GTX 680,
    GeForce GTX 760, GeForce GTX 770, Quadro K2000, Quadro K4000, Quadro K4200, Quadro K5000,
    GeForce GT 650M, GeForce GT 750M, GeForce GTX 650, GeForce GTX 690, GeForce GTX 765M,
    GeForce GTX 780M, GeForce GTX 870M, GeForce GTX 880M]
3.5:
  architecture: Kepler
  last_driver: 470
  models: [Tesla K20, Tesla K20c, Tesla K20m, Tesla K20Xm, Tesla K40, Tesla K40c, Tesla K40m,
    GeForce GT 710, GeForce GTX 780, GeForce GTX 780 Ti, GeForce GTX TITAN, Quadro K6000,
    GeForce GT 720, GeForce 920M]
3.7:
  architecture: Kepler
  last_driver: 470
  models: [Tesla K80]
5.0:
  architecture: Maxwell
  last_driver: 580
  models: [GeForce GTX 750, GeForce GTX 750 Ti, GeForce GTX 950M, GeForce GTX 960M, GeForce 940MX,
    GeForce MX130, Quadro K620, Quadro K1200, Quadro K2200, Tesla M10, GeForce 840M, GeForce 930M,
    GeForce 940M, GeForce GTX 850M, Quadro M1000M, Quadro M1200, Quadro M2000M]
5.2:
  architecture: Maxwell
  last_driver: 580
  models: [GeForce GTX 950, GeForce GTX 960, GeForce GTX 970, GeForce GTX 970M, GeForce GTX 980,
    GeForce GTX 980M, GeForce GTX 980 Ti, GeForce GTX TITAN X, Quadro M2000, Quadro M4000,
    Quadro M5000, Quadro M6000, Tesla M40, Tesla M60]
5.3:
  architecture: Maxwell
  tegra: true
  models: [Jetson Nano, Jetson TX1]
6.0:
  architecture: Pascal
  last_driver: 580
  models: [Tesla P100, Quadro GP100]
6.1:
  architecture: Pascal
  last_driver: 580
  models: [GeForce GT 1030, GeForce GTX 1050, GeForce GTX 1050 Ti, GeForce GTX 1060,
    GeForce GTX 1070, GeForce GTX 1070 Ti, GeForce GTX 1080, GeForce GTX 1080 Ti, GeForce MX150,
    GeForce MX250, GeForce MX350, TITAN X, TITAN Xp, Quadro P400, Quadro P600, Quadro P620,
    Quadro P1000, Quadro P2000, Quadro P2200, Quadro P4000, Quadro P5000, Quadro P6000, Tesla P4,
    Tesla P40]
6.2:
  architecture: Pascal
  tegra: true
  models: [Jetson TX2]
7.0:
  architecture: Volta
  last_driver: 580
  models: [Tesla V100, Tesla V100S, TITAN V, Quadro GV100]
7.2:
  architecture: Volta
  tegra: true
  models: [Jetson AGX Xavier, Jetson Xavier NX]
7.5:
  architecture: Turing
  models: [Tesla T4, T4G, T400, T600, T1000, T1200, Quadro T2000, TITAN RTX, GeForce MX450,
    GeForce GTX 1650, GeForce GTX 1650 SUPER, GeForce GTX 1650 Ti, GeForce GTX 1660,
    GeForce GTX 1660 SUPER, GeForce GTX 1660 Ti, GeForce RTX 2060, GeForce RTX 2060 SUPER,
    GeForce RTX 2070, GeForce RTX 2070 SUPER, GeForce RTX 2080, GeForce RTX 2080 SUPER,
    GeForce RTX 2080 Ti, Quadro RTX 3000, Quadro RTX 4000, Quadro RTX 5000, Quadro RTX 6000,
    Quadro RTX 8000]
8.0:
  architecture: Ampere
  models: [A100, A800, A30]
8.6:
  architecture: Ampere
  models: [A2, A10, A10G, A16, A40, RTX A1000, RTX A2000, RTX A3000, RTX A4000, RTX A4500,
    RTX A5000, RTX A5500, RTX A6000, GeForce RTX 2050, GeForce RTX 3050, GeForce RTX 3050 Ti,
    GeForce RTX 3060, GeForce RTX 3060 Ti, GeForce RTX 3070, GeForce RTX 3070 Ti, GeForce RTX 3080,
    GeForce RTX 3080 Ti, GeForce RTX 3090, GeForce RTX 3090 Ti]
8.7:
  architecture: Ampere
  tegra: true
  models: [Jetson AGX Orin, Jetson Orin NX, Jetson Orin Nano]
8.9:
  architecture: Ada Lovelace
  models: [L4, L20, L40, L40S, RTX 2000 Ada, RTX 3000 Ada, RTX 3500 Ada, RTX 4000 Ada,
    RTX 4000 SFF Ada, RTX 4500 Ada, RTX 5000 Ada, RTX 5880 Ada, RTX 6000 Ada, GeForce RTX 4050,
    GeForce RTX 4060, GeForce RTX 4060 Ti, GeForce RTX 4070, GeForce RTX 4070 SUPER,
    GeForce RTX 4070 Ti, GeForce RTX 4070 Ti SUPER, GeForce RTX 4080, GeForce RTX 4080 SUPER,
    GeForce RTX 4090, GeForce RTX 4090 D]
9.0:
  architecture: Hopper
  models: [H100, H200, H800, H20, GH200]
10.0:
  architecture: Blackwell
  models: [B200, GB200]
10.3:
  architecture: Blackwell
  models: [B300, GB300]
11.0:
  architecture: Blackwell
  tegra: true
  models: [Jetson AGX Thor, Jetson T4000, Jetson T5000]
12.0:
  architecture: Blackwell
  models: [GeForce RTX 5050, GeForce RTX 5060, GeForce RTX 5060 Ti, GeForce RTX 5070,
    GeForce RTX 5070 Ti, GeForce RTX 5080, GeForce RTX 5090, GeForce RTX 5090 D, RTX PRO 2000,
    RTX PRO 4000, RTX PRO 4500, RTX PRO 5000, RTX PRO 6000]
12.1:
  architecture: Blackwell
  models: [GB10, DGX Spark]
