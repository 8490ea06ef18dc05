from cuda_matrix.cli import main

raise SystemExit(main())
