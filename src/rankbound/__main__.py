from rankbound.cli.main import main

main()
