from specnorm_audit._cli.main import main

main()
